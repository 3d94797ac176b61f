"""mockapi check examples/check/chat.yaml -- python examples/check/openai_sdk.py"""

import os
import sys

import openai

client = openai.OpenAI(base_url=os.environ["MOCKAPI_URL"] + "/v1", api_key=os.environ["MOCKAPI_TOKEN"])
question = {"model": "small", "messages": [{"role": "user", "content": "Hello"}]}
try:
    if os.environ["MOCKAPI_ACTION"] == "stream":
        for chunk in client.chat.completions.create(**question, stream=True, timeout=3):
            print(chunk.choices[0].delta.content)
    else:
        client.chat.completions.create(**question)
except openai.APIError as error:
    print(error)
    sys.exit(3)
