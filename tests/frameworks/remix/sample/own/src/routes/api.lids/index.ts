export { loader } from "../api.cups/queries";
