import { contextBridge, ipcRenderer } from 'electron';
import { channelOf, EVENT_CHANNEL, type Bridge, type ConsoleEvent } from '../../shared/console/bridge.ts';

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke(channelOf(name), input),
  listen(listener) {
    ipcRenderer.on(EVENT_CHANNEL, (_, event: ConsoleEvent) => listener(event));
  },
};

contextBridge.exposeInMainWorld('pillion', bridge);
