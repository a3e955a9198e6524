"""A python-telegram-bot application that does nothing, or with `jieba`, segments and answers."""

import os
import sys

from telegram.ext import ApplicationBuilder, MessageHandler, filters


async def ignore(update, context):
    pass


async def segment(update, context):
    await update.message.reply_text(" ".join(jieba.cut(update.message.text)))


if "jieba" in sys.argv:
    import jieba

    jieba.initialize()
builder = ApplicationBuilder().token(os.environ["FENLEI_TOKEN"])
application = builder.base_url(os.environ["FENLEI_API_URL"] + "/bot").build()
application.add_handler(MessageHandler(filters.ALL, segment if "jieba" in sys.argv else ignore))
application.run_polling()
