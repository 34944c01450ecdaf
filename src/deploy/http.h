/* The HTTP that WebHDFS needs; the only user of libcurl. Any thread may send. */
#pragma once

#include "base/digest.h"

typedef struct Http Http;

/* Certificates are always verified: against ca_file if there is one, or else the system's. */
Http *http_new(const char *ca_file, GError **error);
void http_free(Http *http);

typedef struct {
    const char *method;
    const char *url;
    bool negotiates; /* SPNEGO */
    int body;        /* a file to send, or -1 */
    guint64 size;    /* of that file, or for a GET of the one that is expected */
} HttpRequest;

typedef struct {
    long status;       /* 0 if no whole answer came */
    bool is_untrusted; /* then: because of the server's certificate */
    GString *text;     /* the start of the answer, or why there is none */
    Digest digest;     /* of all the answer */
    char *location;    /* where a redirect leads; none is followed */
} HttpReply;

void http_reply_clear(HttpReply *reply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HttpReply, http_reply_clear)

HttpReply http_send(Http *http, const HttpRequest *request);
