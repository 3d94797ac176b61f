import socket
from threading import Thread


def test_a_delete_that_gets_no_answer_is_sent_upstream_only_once(proxy):
    def hang_up():
        while received := (client := upstream.accept()[0]).recv(4096):
            seen.append(received.split()[0])
            client.close()
        client.close()

    seen = []
    with socket.create_server(("127.0.0.1", 0)) as upstream:
        (thread := Thread(target=hang_up, daemon=True)).start()
        status = proxy(upstream=f"http://127.0.0.1:{upstream.getsockname()[1]}").delete("/v1/books/1").status_code
        socket.create_connection(upstream.getsockname()).close()
        thread.join()
    assert (status, seen) == (502, [b"DELETE"])
