export const panel = () => `
  <form method="post" action="/books">
    <input name="title" aria-label="Title" placeholder="Title" required>
    <input name="author" aria-label="Author" placeholder="Author">
    <button>Add</button>
  </form>`;

export const routes = {
  "/books"(books, form) {
    const [title, author] = ["title", "author"].map((name) => (form.get(name) ?? "").trim());
    if (!title) return "A book needs a title.";
    if (books.some((book) => book.title === title)) return "That book is on the shelf already.";
    books.push({ title, author, read: false });
  },
};
