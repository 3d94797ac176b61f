"""mockapi check examples/check/chat.yaml -- python examples/check/openai_sdk.py"""

import os
import sys

import openai

client = openai.OpenAI(base_url=os.environ["MOCKAPI_URL"] + "/v1", api_key=os.environ["MOCKAPI_TOKEN"])
try:
    client.chat.completions.create(model="small", messages=[{"role": "user", "content": "Hello"}])
except openai.APIError as error:
    print(error)
    sys.exit(3)
