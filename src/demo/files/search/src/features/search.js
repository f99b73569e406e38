import { escapeHtml } from "../page.js";

const wanted = (query) => query.get("q") ?? "";

export const panel = (_, query) => `
  <form role="search">
    <input name="q" type="search" aria-label="Search" placeholder="Title or author" value="${escapeHtml(wanted(query))}">
    <button>Search</button>
  </form>`;

export const shows = ({ title, author }, query) =>
  `${title} ${author}`.toLowerCase().includes(wanted(query).toLowerCase());
