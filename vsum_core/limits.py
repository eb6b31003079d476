"""The largest input that a job takes. Each is far above real use, and past it a job refuses at once."""

MAX_PICTURE_PIXELS = 16384 * 8640
MAX_VIDEO_SECONDS = 48 * 3600
MAX_SONG_SECONDS = 6 * 3600
MAX_FOOTAGE_SECONDS = 2000 * 3600
MAX_FILES = 50_000
MAX_EDIT_JSON_BYTES = 64 * 2**20
MAX_EDIT_FRAMES = 100_000_000
MIN_FPS, MAX_FPS = 1, 1000
