export function link(url) {
  return { url };
}
