/** The Desktop Entry Specification quotes an argument, doubles `%`, and then escapes the whole value once more. */
function quote(argument: string): string {
  const quoted = `"${argument.replace(/["`$\\]/g, '\\$&').replaceAll('%', '%%')}"`;
  return quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');
}

/** The file that makes a Linux desktop run a command at login. */
export function autostartEntry(command: string[]): string {
  return ['[Desktop Entry]', 'Type=Application', 'Name=Pillion', `Exec=${command.map(quote).join(' ')}`, ''].join('\n');
}
