/** A node and all that is in it, in the order of the source. */
export function nodesIn(node, found = []) {
  found.push(node);
  node.forEachChild((child) => void nodesIn(child, found));
  return found;
}
