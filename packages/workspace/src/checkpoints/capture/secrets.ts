import type { TrackedCheckout } from "../checkout.ts";

/** Tells whether content holds a secret that the base commit lacks. What remotes have already is no leak. */
export function createSecretCheck(
  { committed, repository }: TrackedCheckout,
  findSecrets: (text: string) => string[],
) {
  const inBase = new Map<string, boolean>();

  async function isInBase(secret: string, base: string): Promise<boolean> {
    const key = `${base} ${secret}`;
    // Git searches by line, so look for the secret's longest line. It goes on stdin, where `ps` cannot show it.
    const input = secret.split("\n").reduce((a, b) => (b.length > a.length ? b : a));
    const search = ["grep", "--quiet", "--fixed-strings", "--no-recurse-submodules", "-f", "-", base];
    const found = inBase.get(key) ?? (await repository.run(search, { input })).code === 0;
    inBase.set(key, found);
    return found;
  }

  return async (bytes: Buffer | undefined, path: string, base: string | undefined): Promise<boolean> => {
    const secrets = new Set(findSecrets(`${path}\n${bytes?.toString() ?? ""}`));
    if (secrets.size === 0 || base === undefined) return secrets.size > 0;
    const sameFile = (await committed.read(base, path))?.bytes;
    for (const secret of secrets)
      if (!sameFile?.includes(secret) && !(await isInBase(secret, base))) return true;
    return false;
  };
}
export type SecretCheck = ReturnType<typeof createSecretCheck>;
