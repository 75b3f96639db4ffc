export function redirect(link) {
  if (link.removed) return { status: 404 };
  return { status: 302, location: link.url };
}
