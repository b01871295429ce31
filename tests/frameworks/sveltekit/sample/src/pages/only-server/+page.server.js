export { actions } from "$lib/forms";
