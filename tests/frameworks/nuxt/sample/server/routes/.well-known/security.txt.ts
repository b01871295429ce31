export default defineEventHandler(() => "tea");
