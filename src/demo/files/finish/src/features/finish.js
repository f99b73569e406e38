import { escapeHtml } from "../page.js";

export function control({ title, read }) {
  if (read) return "Finished ✓";
  return `<form method="post" action="/finish"><button name="title" value="${escapeHtml(title)}">Finish</button></form>`;
}

export const routes = {
  "/finish"(books, form) {
    const book = books.find(({ title }) => title === form.get("title"));
    if (!book) return "There is no such book.";
    book.read = true;
  },
};

export const finished = (books) => books.filter(({ read }) => read);
