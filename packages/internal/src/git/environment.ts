/** Makes Threadkeep a commit's author and committer, at this time, so that the same content gives the same commit. */
export function ownIdentityEnv(seconds: number): Record<string, string> {
  return Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((role) => [
      [`GIT_${role}_NAME`, "Threadkeep"],
      [`GIT_${role}_EMAIL`, "threadkeep@localhost"],
      [`GIT_${role}_DATE`, `@${seconds} +0000`],
    ]),
  );
}

/** Gives git these pairs of key and value, after any that this process was given, with none in a file or on a command line. */
export function configEnv(settings: string[][]): Record<string, string> {
  const inherited = Number(process.env.GIT_CONFIG_COUNT) || 0;
  return Object.fromEntries([
    ["GIT_CONFIG_COUNT", String(inherited + settings.length)],
    ...settings.flatMap(([key, value], at) => [
      [`GIT_CONFIG_KEY_${inherited + at}`, key],
      [`GIT_CONFIG_VALUE_${inherited + at}`, value],
    ]),
  ]);
}
