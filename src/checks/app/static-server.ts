// A program: serves the folder that its argument names on PORT, for a project that is only static files.
import { createServer } from "node:http";
import sirv from "sirv";

const serve = sirv(process.argv[2], { dev: true });
const port = Number(process.env.PORT ?? 3000);

createServer((request, response) => {
  const isHidden = /(\/|%2f)(\.|%2e)/i.test(request.url ?? "");
  if (isHidden) response.writeHead(404).end();
  else serve(request, response);
}).listen(port, "127.0.0.1", () => console.log(`Serving on http://localhost:${port}`));
