export { PUT as PATCH } from "../../../../lib/handlers";
