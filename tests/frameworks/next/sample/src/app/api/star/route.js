export * from "../../../lib/handlers";
