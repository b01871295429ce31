export * from "@/lib/stock.ts";
