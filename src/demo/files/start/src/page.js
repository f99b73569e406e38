export const escapeHtml = (text) => text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);

export function page(books, features, query) {
  const all = (part, ...given) => features.map((feature) => feature[part]?.(...given) ?? "").join("");
  const listed = books.filter((book) => features.every(({ shows }) => shows?.(book, query) ?? true));
  const row = (book) => `
    <li class="${book.read ? "read" : "unread"}">
      <span><cite>${escapeHtml(book.title)}</cite> <small>${escapeHtml(book.author)}</small></span>
      ${all("control", book)}
    </li>`;
  return `<!doctype html>
<html lang="en">
  <meta name="viewport" content="width=device-width">
  <title>Bookshelf</title>
  <link rel="icon" href="data:,">
  <link rel="stylesheet" href="/style.css">
  <main>
    <h1>Bookshelf</h1>
    ${all("panel", books, query)}
    <ul>${listed.map(row).join("")}</ul>
  </main>
</html>`;
}
