import { readdirSync } from "node:fs";
import { createApp } from "./src/app.js";

const folder = new URL("src/features/", import.meta.url);
const features = await Promise.all(readdirSync(folder).map((name) => import(new URL(name, folder))));
const books = [
  { title: "Moby-Dick", author: "Herman Melville", read: true },
  { title: "To the Lighthouse", author: "Virginia Woolf", read: false },
  { title: "Treasure Island", author: "Robert Louis Stevenson", read: false },
];
const port = process.env.PORT ?? 3000;
createApp(books, features).listen(port, "127.0.0.1", () => console.log(`Bookshelf is at http://127.0.0.1:${port}`));
