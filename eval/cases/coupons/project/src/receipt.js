import { goods, shipping, total } from "./cart.js";

const line = (label, cents) => `${label}: ${(cents / 100).toFixed(2)}`;

export function receipt(items) {
  return [line("Goods", goods(items)), line("Shipping", shipping(items)), line("Total", total(items))].join("\n");
}
