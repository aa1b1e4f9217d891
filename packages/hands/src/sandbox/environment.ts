import { INSIDE } from "./entry-program.ts";

const PROXY_VARIABLES = ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"];
const CA_VARIABLES = [
  "SSL_CERT_FILE",
  "NODE_EXTRA_CA_CERTS",
  "CURL_CA_BUNDLE",
  "GIT_SSL_CAINFO",
  "REQUESTS_CA_BUNDLE",
  "PIP_CERT",
  "CARGO_HTTP_CAINFO",
  "AWS_CA_BUNDLE",
];
/** They name what is not there inside. A proxy's address may also hold a password. */
const OF_THE_OUTSIDE =
  /_proxy$|^XDG_\w+_(HOME|DIR)$|^(SSH_AUTH_SOCK|DBUS_SESSION_BUS_ADDRESS|SSL_CERT_DIR|TMP|TEMP)$/i;

/** The ports to bridge: first the proxy's own, then those of allowed servers on loopback, for which many clients skip a proxy. */
export function portsFor(hosts: string[]): number[] {
  const allowed = hosts.flatMap((host) => /^(?:localhost|127\.0\.0\.1|\[::1\]):(\d+)$/.exec(host)?.[1] ?? []);
  const ports = new Set(allowed.map(Number).filter((port) => port > 0 && port < 2 ** 16));
  let own = 3128;
  while (ports.has(own)) own++;
  return [own, ...ports];
}

export function environmentInside(options: {
  given: Record<string, string>;
  home: string;
  proxyPort?: number;
  /** Of every credential, set or not. */
  names: string[];
  placeholders: Record<string, string>;
}): Record<string, string> {
  const { given, home, proxyPort, names, placeholders } = options;
  const kept = Object.entries(given).filter(([name]) => !OF_THE_OUTSIDE.test(name) && !names.includes(name));
  return {
    ...Object.fromEntries([
      ...kept,
      ...PROXY_VARIABLES.map((name) => [name, `http://127.0.0.1:${proxyPort}`]),
      ...CA_VARIABLES.map((name) => [name, `${INSIDE}/ca.pem`]),
    ]),
    NO_PROXY: "",
    no_proxy: "",
    NODE_USE_ENV_PROXY: "1",
    HOME: home,
    TMPDIR: "/tmp",
    ...placeholders,
  };
}
