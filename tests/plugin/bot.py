"""Someone else's bot, with Fenlei as its guest. Tests copy it out of the checkout and run it."""

import logging
import os
import sys

import jieba
from telegram import InlineKeyboardButton, InlineKeyboardMarkup
from telegram.constants import ParseMode
from telegram.ext import (
    ApplicationBuilder,
    CallbackQueryHandler,
    CommandHandler,
    Defaults,
    MessageHandler,
    PicklePersistence,
    filters,
)

import fenlei
from fenlei import Fenlei


async def post_init(application):
    await application.bot.set_my_commands([("ping", "The host's own")])
    print("host started with", fenlei.__file__)


async def post_shutdown(application):
    print("host stopped; its jieba was loaded:", jieba.dt.initialized)
    print("root handlers:", len(logging.getLogger().handlers))


async def ping(update, context):
    context.user_data["pings"] = context.user_data.get("pings", 0) + 1
    keyboard = InlineKeyboardMarkup(
        [[InlineKeyboardButton("More", callback_data={"any": "object"})]]
    )
    await update.message.reply_text(f"pong {context.user_data['pings']}", reply_markup=keyboard)


async def more(update, context):
    await update.callback_query.answer(update.callback_query.data["any"])


async def echo(update, context):
    await update.message.reply_text("host heard it")


async def fail(update, context):
    raise RuntimeError("the host's own fault")


async def on_error(update, context):
    print("host error handler:", context.error)


application = (
    ApplicationBuilder()
    .token(os.environ["FENLEI_TOKEN"])
    .base_url(os.environ["FENLEI_API_URL"] + "/bot")
    .base_file_url(os.environ["FENLEI_API_URL"] + "/file/bot")
    .defaults(Defaults(parse_mode=ParseMode.MARKDOWN_V2, block=False))
    .persistence(PicklePersistence("host.pickle"))
    .arbitrary_callback_data(True)
    .concurrent_updates("concurrent" in sys.argv)
    .post_init(post_init)
    .post_shutdown(post_shutdown)
    .build()
)
application.add_handler(CommandHandler("ping", ping))
application.add_handler(CommandHandler("fail", fail))
application.add_handler(CallbackQueryHandler(more, pattern=dict))
application.add_handler(MessageHandler(filters.TEXT & ~filters.COMMAND, echo))
application.add_error_handler(on_error)

Fenlei().attach(application)

if port := os.environ.get("HOST_WEBHOOK_PORT"):
    application.run_webhook("127.0.0.1", int(port), webhook_url=f"http://127.0.0.1:{port}/")
else:
    application.run_polling()
