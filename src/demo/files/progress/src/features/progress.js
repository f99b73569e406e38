import { finished } from "./finish.js";

export const percentRead = (books) => Math.round((100 * finished(books).length) / Math.max(1, books.length));

export const panel = (books) =>
  `<label>${percentRead(books)}% read <progress max="100" value="${percentRead(books)}"></progress></label>`;
