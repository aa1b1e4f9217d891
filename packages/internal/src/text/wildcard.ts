/**
 * Whether a name is the pattern, or starts as one that ends in `*` does.
 * @example matchesWildcard("AWS_*", "AWS_REGION") // true
 */
export function matchesWildcard(pattern: string, name: string): boolean {
  return pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern;
}
