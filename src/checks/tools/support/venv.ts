/** Set-up installs a Python project's tools into `.venv`, which nothing else would put on PATH. */
export const USE_VENV = '[ ! -d .venv/bin ] || export PATH="$PWD/.venv/bin:$PATH"';
