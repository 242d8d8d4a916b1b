// An older Vite, in a package of its own since both versions have a program named `vite`.

export * from "vite";
