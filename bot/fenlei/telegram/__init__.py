"""The Telegram side. An update goes from `dispatcher` through `router` to a command or a group's
screening, and what comes back is committed and then sent by `delivery`."""
