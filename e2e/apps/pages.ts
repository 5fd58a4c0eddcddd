// ABP apps for the tests. Each tool is the source of a function, which gets the input and ABP's call options.
import type { Site } from '../harness/site.ts';

interface ToolSource {
  run: string;
  description?: string;
  /** `run` returns ABP's whole reply, not just its data. */
  raw?: boolean;
  [field: string]: unknown;
}

export interface AppSource {
  tools: Record<string, string | ToolSource>;
  /** Only the three required methods. */
  minimal?: boolean;
  /** Runs last, with the app's object as `app`. By default it publishes that. */
  script?: string;
  manifest?: object;
  html?: string;
}

function capabilitiesOf({ tools }: AppSource) {
  return Object.entries(tools).map(([name, tool]) => ({
    name,
    description: 'Returns a value.',
    ...(typeof tool === 'string' ? { run: tool } : tool),
  }));
}

/** The page keeps a `log` of everything that the client asks of it. */
export function appScript(source: AppSource) {
  const tools = capabilitiesOf(source).map(({ run, ...about }) => `{ ...${JSON.stringify(about)}, run: ${run} }`);
  return `
    var log = [], tools = [${tools.join(',')}], running = new Map();
    var fail = (code, retryable = false, more) => ({ success: false, error: { code, message: 'It went wrong', retryable, ...more } });
    var describe = ({ run, raw, ...about }) => ({ available: true, ...about });
    var app = {
      protocolVersion: '0.1', app: { id: 'test.app', name: 'Test App', version: '2.0' }, initialized: false, sessionId: null,
      async initialize(params) {
        log.push(['initialize', params]);
        if (this.initialized) return fail('ALREADY_INITIALIZED');
        Object.assign(this, { initialized: true, sessionId: 's' });
        const capabilities = tools.map(({ name }) => ({ name, available: true }));
        return { sessionId: 's', protocolVersion: this.protocolVersion, app: this.app, capabilities, features: {} };
      },
      async shutdown(params) {
        log.push(['shutdown', params]);
        Object.assign(this, { initialized: false, sessionId: null });
      },
      async call(name, params, options = {}) {
        log.push(['call', name, options.callId]);
        if (!this.initialized) return fail('NOT_INITIALIZED', true);
        const tool = tools.find((each) => each.name === name);
        if (!tool) return fail('UNKNOWN_CAPABILITY');
        const cancelled = new Promise((resolve) => running.set(options.callId, resolve));
        const working = (async () => (tool.raw ? tool.run(params, options) : { success: true, data: await tool.run(params, options) }))();
        return Promise.race([working, cancelled]).finally(() => running.delete(options.callId));
      },
    };
    if (${!source.minimal}) Object.assign(app, {
      listCapabilities: async () => tools.map(describe),
      describeCapability: async (name) => describe(tools.find((each) => each.name === name)),
      supports: async () => ({ supported: true }),
      async cancel(callId, reason) {
        log.push(['cancel', callId, reason]);
        running.get(callId)?.({ success: false, cancelled: true });
        return { callId, cancelled: running.has(callId) };
      },
    });
    ${source.script ?? 'window.abp = app;'}`;
}

let manifests = 0;

export function serveJson(site: Site, json: unknown, type = 'application/json') {
  const path = `/manifest/${++manifests}`;
  site.route(path, (_, response) =>
    response.writeHead(200, { 'content-type': type }).end(typeof json === 'string' ? json : JSON.stringify(json)),
  );
  return path;
}

export function manifestOf(source: AppSource) {
  const capabilities = capabilitiesOf(source).map((tool) => ({ ...tool, run: undefined }));
  return {
    abp: '0.1',
    app: { id: 'test.app', name: 'From the manifest', version: '1.0' },
    capabilities,
    ...source.manifest,
  };
}

export function appPage(site: Site, source: AppSource, href = serveJson(site, manifestOf(source))) {
  return `<head><title>App</title><link href="${href}" rel="abp-manifest"></head><h1>An app</h1>${source.html ?? ''}<script>${appScript(source)}</script>`;
}

/** A tool that ends when the test calls `finish(value)` in the page. */
export const WAITS = '() => new Promise((resolve) => (window.finish = resolve))';
