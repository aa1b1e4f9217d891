import { existsSync, readdirSync, realpathSync } from "node:fs";
import type { Mount } from "./mounts.ts";

const DIRECTORIES = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store"];

/** What programs need of /etc. The rest may hold keys and passwords, as npmrc, pip.conf and gitconfig often do. */
const SETTINGS =
  /^(alternatives|fonts|java.*|ld\.so\..*|ld-musl.*|locale\.alias|localtime|magic|mime\.types|os-release|debian_version|perl|protocols|python3.*|services|terminfo|timezone)$/;
const TLS = [
  "/etc/ssl/certs",
  "/etc/ssl/cert.pem",
  "/etc/ssl/openssl.cnf",
  "/etc/ca-certificates/extracted",
  "/etc/crypto-policies",
  "/etc/pki/ca-trust/extracted",
  "/etc/pki/tls/openssl.cnf",
];

/** Settings of what was installed by hand, such as Node's global npmrc. */
const LOCAL_SETTINGS = ["/usr/etc", "/usr/local/etc"];

export function systemMounts(): Mount[] {
  const settings = readdirSync("/etc").flatMap((name) => (SETTINGS.test(name) ? [`/etc/${name}`] : []));
  const shown = [...DIRECTORIES, ...settings, ...TLS].filter(existsSync).map((path): Mount => {
    const source = realpathSync(path);
    return source === path ? { kind: "read", path } : { kind: "link", path, source };
  });
  const masked = LOCAL_SETTINGS.filter((path) => existsSync(path) && realpathSync(path) === path);
  return [
    ...shown,
    ...masked.map((path): Mount => ({ kind: "mask", path })),
    { kind: "memory", path: "/tmp" },
  ];
}
