export * from "$handlers/stock.js";
