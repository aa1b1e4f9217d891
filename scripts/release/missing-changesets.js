const SHIPPED = /^(src\/|\w+\.config\.ts$|[^/]+\.json$)/;

/**
 * The published packages whose contents these paths change, and that no changeset names.
 * Each changeset is the list of names in it. An empty one says that the change needs no release.
 */
export function missingChangesets({ packages, changedPaths, changesets }) {
  if (changesets.some((names) => names.length === 0)) return [];
  const isEdited = ({ dir }) =>
    changedPaths.some(
      (path) =>
        path.startsWith(`${dir}/`) && SHIPPED.test(path.slice(dir.length + 1)) && !/\.test\.ts$/.test(path),
    );
  return packages
    .filter((each) => !each.manifest.private && [...contentsOf(each, packages)].some(isEdited))
    .map(({ manifest }) => manifest.name)
    .filter((name) => !changesets.flat().includes(name));
}

/**
 * A package and those that its build bundles, which changesets takes for mere devDependencies.
 * A library bundles the private ones. An app bundles all of them, and what they depend on.
 */
function contentsOf(bundler, packages) {
  const isApp = bundler.dir.startsWith("apps/");
  const contents = new Set([bundler]);
  for (const member of contents) {
    const { dependencies = {}, devDependencies = {} } = member.manifest;
    for (const other of packages) {
      const { name, private: isPrivate } = other.manifest;
      const bundled =
        name in devDependencies ? isPrivate || (isApp && member === bundler) : isApp && name in dependencies;
      if (bundled) contents.add(other);
    }
  }
  return contents;
}
