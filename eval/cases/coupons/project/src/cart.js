// Amounts are in cents.
export const goods = (items) => items.reduce((sum, { price, quantity }) => sum + price * quantity, 0);

export const shipping = (items) => (goods(items) >= 5000 ? 0 : 400);

export const total = (items) => goods(items) + shipping(items);
