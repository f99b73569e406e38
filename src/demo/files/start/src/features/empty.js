export const panel = (books) => (books.length === 0 ? "<p>The shelf is empty.</p>" : "");
