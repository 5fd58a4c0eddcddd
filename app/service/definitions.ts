export const LAUNCHD_LABEL = 'app.pillion.hub';

export interface Job {
  command: string[];
  env: Record<string, string>;
  /** For launchd. systemd has its journal. */
  log: string;
}

/** systemd.syntax(7) takes C escapes inside quotes, and systemd.unit(5) reads `%` as a specifier. */
function unitWord(text: string): string {
  const escaped = text.replace(/["\\]/g, '\\$&').replaceAll('%', '%%');
  return `"${escaped.replace(/\p{Cc}/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`)}"`;
}

export function systemdUnit({ command, env }: Job): string {
  return [
    '[Unit]',
    'Description=Pillion hub',
    '',
    '[Service]',
    'Type=exec',
    // The colon keeps `$` from naming a variable.
    `ExecStart=:${command.map(unitWord).join(' ')}`,
    ...Object.entries(env).map(([name, value]) => `Environment=${unitWord(`${name}=${value}`)}`),
    'Restart=on-failure',
    'RestartSec=5',
    // The hub ends its own children, in order.
    'KillMode=mixed',
    '',
    '[Install]',
    'WantedBy=default.target',
    '',
  ].join('\n');
}

const xmlString = (text: string): string =>
  `<string>${text.replace(/[&<>\r]/g, (special) => `&#${special.charCodeAt(0)};`)}</string>`;

export function launchdPlist({ command, env, log }: Job): string {
  const variables = Object.entries(env).map(([name, value]) => `<key>${name}</key>${xmlString(value)}`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${xmlString(LAUNCHD_LABEL)}
  <key>ProgramArguments</key>
  <array>
    ${command.map(xmlString).join('\n    ')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${variables.join('\n    ')}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardOutPath</key>${xmlString(log)}
  <key>StandardErrorPath</key>${xmlString(log)}
</dict>
</plist>
`;
}
