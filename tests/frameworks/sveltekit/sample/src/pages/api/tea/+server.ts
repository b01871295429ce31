export * from "$lib/tea";
