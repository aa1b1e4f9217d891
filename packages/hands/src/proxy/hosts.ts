import { BlockList, isIP } from "node:net";

export interface Target {
  /** In lower case; an IPv6 address has no brackets. */
  host: string;
  port: number;
}

const AUTHORITY = /^([\w.-]+|\[[0-9a-f:.]+\])(?::(\d{1,5}))?$/i;

/** Reads `host[:port]` as a URL would, so that every spelling of an address is the same target. */
export function parseTarget(authority: string, defaultPort: number): Target | undefined {
  const [, name, port = defaultPort] = AUTHORITY.exec(authority) ?? [];
  if (!name || name.length > 255 || !URL.canParse(`http://${name}:${port}`)) return undefined;
  return { host: new URL(`http://${name}`).hostname.replace(/^\[|\]$|\.$/g, ""), port: Number(port) };
}

export function formatTarget({ host, port }: Target, defaultPort?: number): string {
  return (host.includes(":") ? `[${host}]` : host) + (port === defaultPort ? "" : `:${port}`);
}

export function matchesHost(pattern: string, { host, port }: Target): boolean {
  const wild = pattern.startsWith("*.");
  const named = parseTarget(wild ? pattern.slice(2) : pattern, 0);
  if (!named || !(named.port ? port === named.port : port === 80 || port === 443)) return false;
  return wild ? !isIP(host) && host.endsWith(`.${named.host}`) : host === named.host;
}

function subnets(...ranges: string[]): (address: string) => boolean {
  const list = new BlockList();
  const familyOf = (address: string) => (isIP(address) === 6 ? "ipv6" : "ipv4");
  for (const [base = "", bits] of ranges.map((range) => range.split("/")))
    list.addSubnet(base, Number(bits), familyOf(base));
  return (address) => isIP(address) !== 0 && list.check(address, familyOf(address));
}

const isLoopbackAddress = subnets("127.0.0.0/8", "::1/128");
const isThisMachineOrLink = subnets("127.0.0.0/8", "0.0.0.0/8", "169.254.0.0/16", "::/127", "fe80::/10");
const isPrivate = subnets("10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7");

export const isLoopback = (host: string): boolean => host === "localhost" || isLoopbackAddress(host);

/**
 * Whoever owns a name chooses its address. So only a host that is written as an address, or as
 * `localhost`, may lead to this machine, and only one that is written out may lead to a private network.
 */
export function mayResolveTo(target: Target, address: string, patterns: readonly string[]): boolean {
  if (isIP(target.host) || target.host === "localhost") return true;
  if (isThisMachineOrLink(address)) return false;
  return !isPrivate(address) || patterns.some((each) => !each.startsWith("*.") && matchesHost(each, target));
}
