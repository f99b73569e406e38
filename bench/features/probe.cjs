// Loaded into a measured process. It tells what the process has used: when asked, and at its end.
process.on("message", () => process.send(process.resourceUsage()));
process.on("exit", () => require("node:fs").writeSync(2, `\n${process.resourceUsage().maxRSS}`));
