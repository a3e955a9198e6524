"""What is said in the groups of these tests. All of it is model-written."""

AD = "Earn 5000 dollars a week from home with crypto signals, message me now to join"
OTHER_AD = "Cheap followers and likes for your page, best prices, order today and get a bonus"
CHINESE_AD = "兼职刷单日赚五百，在家就能做，有意者加我微信详聊"

ADS = [
    AD,
    OTHER_AD,
    CHINESE_AD,
    "Crypto signals with guaranteed profit, join our VIP channel now",
    "Work from home and earn dollars every day, message me for details",
    "Free bonus for new players, join the best casino today and win dollars",
    "Guaranteed profit every week, invest in crypto now, message me",
    "Best prices on followers, order now and get a free bonus",
    "Earn money from home, no experience needed, join now",
    "VIP investment channel, double your dollars in a week, join today",
]

TALK = [
    "Does anyone know when the library opens on Saturday?",
    "I finally fixed the gears on my old bicycle",
    "The soup recipe you shared was really good",
    "Shall we meet at the station around seven?",
    "My cat has been sleeping on the keyboard again",
    "It rained so hard that the match was called off",
    "Thanks for the photos, they came out lovely",
    "Which chapter are we reading for next time?",
    "The bus was late, so I walked along the river",
    "I left my umbrella at your place yesterday",
    "Has anyone tried the bakery on the corner?",
    "We should paint the fence before the winter",
    "Our tomatoes are ripe at last, come and take some",
    "That film was longer than I had expected",
    "Could somebody lend me a ladder this afternoon?",
    "The kids loved the museum, especially the whale",
    "I think the second route is shorter but steeper",
    "Sorry, I will be ten minutes late to the rehearsal",
    "What was the name of that song you played?",
    "My sister is visiting, so I cannot come on Friday",
    "The printer upstairs has run out of paper",
    "Let me check the calendar and tell you tomorrow",
    "Happy birthday, I hope the cake turned out well",
    "There is a heron standing in the pond again",
    "I put the spare keys under the blue flowerpot",
    "Who is bringing the plates to the picnic?",
    "今天下午的会改到三点了，大家别忘了",
    "周末一起去爬山吗，天气预报说不下雨",
    "这家面馆的味道不错，就是排队太久",
    "我把钥匙放在门口的抽屉里了",
]

HARMLESS = "I wonder whether the library has that chapter on bicycles"
