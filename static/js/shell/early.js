// A classic script, because it must run before the first paint, and on file:// where modules cannot.
{
  const root = document.documentElement;
  if (location.protocol === "file:") root.dataset.protocol = "file";
  try {
    const theme = localStorage.getItem("tokplay:theme");
    if (theme) root.dataset.theme = theme;
  } catch {
    // Storage is blocked: the system's theme stands.
  }
}
