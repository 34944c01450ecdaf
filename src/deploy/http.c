#include "deploy/http.h"

#include "base/progress.h"

#include <curl/curl.h>
#include <dlfcn.h>
#include <signal.h>
#include <unistd.h>

#define LIBRARY "libcurl.so.4"

enum {
    CONNECT_SECONDS = 10,
    SILENT_SECONDS = 120,
    UPLOAD_BUFFER = 1024 * 1024,
    DOWNLOAD_BUFFER = 512 * 1024,
    LONGEST_TEXT = 256 * 1024,
};

/* libcurl brings some thirty libraries with it. Linked in, they would load for every pack too. */
static struct {
    __typeof__(curl_global_init) *global_init;
    __typeof__(curl_easy_init) *init;
    __typeof__(curl_easy_setopt) *set;
    __typeof__(curl_easy_perform) *perform;
    __typeof__(curl_easy_getinfo) *get;
    __typeof__(curl_easy_strerror) *explain;
    __typeof__(curl_easy_reset) *reset;
    __typeof__(curl_easy_cleanup) *cleanup;
} curl;

struct Http {
    char *ca_file;
    GAsyncQueue *idle; /* handles, each with its open connections */
};

typedef struct {
    const HttpRequest *request;
    HttpReply *reply;
    Hasher *hasher;
    guint64 sent;
    guint64 received;
} Transfer;

static bool load_curl(GError **error)
{
    void *library = dlopen(LIBRARY, RTLD_LAZY);
    if (!library)
        return fail(error, ERROR_SYSTEM, "WebHDFS needs libcurl: %s", dlerror());
    curl.global_init = dlsym(library, "curl_global_init");
    curl.init = dlsym(library, "curl_easy_init");
    curl.set = dlsym(library, "curl_easy_setopt");
    curl.perform = dlsym(library, "curl_easy_perform");
    curl.get = dlsym(library, "curl_easy_getinfo");
    curl.explain = dlsym(library, "curl_easy_strerror");
    curl.reset = dlsym(library, "curl_easy_reset");
    curl.cleanup = dlsym(library, "curl_easy_cleanup");
    return curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ||
           fail(error, ERROR_SYSTEM, "libcurl cannot start");
}

Http *http_new(const char *ca_file, GError **error)
{
    if (!load_curl(error))
        return NULL;
    (void)signal(SIGPIPE, SIG_IGN); /* libcurl's own way of doing so is not for threads */
    Http *http = g_new(Http, 1);
    *http = (Http){g_strdup(ca_file), g_async_queue_new_full(curl.cleanup)};
    return http;
}

void http_free(Http *http)
{
    if (!http)
        return;
    g_async_queue_unref(http->idle);
    (void)signal(SIGPIPE, SIG_DFL); /* spark-submit would inherit it */
    g_free(http->ca_file);
    g_free(http);
}

void http_reply_clear(HttpReply *reply)
{
    if (reply->text)
        g_string_free(reply->text, TRUE);
    g_free(reply->location);
    *reply = (HttpReply){0};
}

static size_t take_answer(char *data, size_t size, size_t count, void *context)
{
    Transfer *transfer = context;
    GString *text = transfer->reply->text;
    size_t length = size * count;
    g_string_append_len(text, data, (gssize)MIN(length, LONGEST_TEXT - text->len));
    hasher_add(transfer->hasher, data, length);
    transfer->received += length;
    return transfer->received <= transfer->request->size + LONGEST_TEXT ? length : 0;
}

static size_t give_body(char *buffer, size_t size, size_t count, void *context)
{
    Transfer *transfer = context;
    size_t wanted = MIN(size * count, transfer->request->size - transfer->sent);
    ssize_t got =
        wanted ? pread(transfer->request->body, buffer, wanted, (off_t)transfer->sent) : 0;
    if (got < 0 || (got == 0 && wanted))
        return CURL_READFUNC_ABORT;
    progress_add((guint64)got);
    transfer->sent += (guint64)got;
    return (size_t)got;
}

/* libcurl starts over after a challenge, or when a kept connection turns out to be closed. */
static int rewind_body(void *context, curl_off_t offset, int origin G_GNUC_UNUSED)
{
    ((Transfer *)context)->sent = (guint64)offset;
    return CURL_SEEKFUNC_OK;
}

static void prepare(const Http *http, CURL *handle, Transfer *transfer)
{
    static struct curl_slist binary = {"Content-Type: application/octet-stream", NULL};
    static struct curl_slist headers = {"X-XSRF-HEADER: jarferry", &binary};
    const HttpRequest *request = transfer->request;
    curl.set(handle, CURLOPT_URL, request->url);
    curl.set(handle, CURLOPT_CUSTOMREQUEST, request->method);
    curl.set(handle, CURLOPT_HTTPHEADER, &headers);
    curl.set(handle, CURLOPT_USERAGENT, "jarferry");
    curl.set(handle, CURLOPT_NOSIGNAL, 1L);
    curl.set(handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl.set(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl.set(handle, CURLOPT_LOW_SPEED_TIME, (long)SILENT_SECONDS);
    curl.set(handle, CURLOPT_WRITEFUNCTION, take_answer);
    curl.set(handle, CURLOPT_WRITEDATA, transfer);
    curl.set(handle, CURLOPT_BUFFERSIZE, (long)DOWNLOAD_BUFFER);
    if (http->ca_file) {
        curl.set(handle, CURLOPT_CAINFO, http->ca_file);
        curl.set(handle, CURLOPT_CAPATH, NULL);
    }
    if (request->negotiates) {
        curl.set(handle, CURLOPT_HTTPAUTH, CURLAUTH_NEGOTIATE);
        curl.set(handle, CURLOPT_USERPWD, ":");
    }
    if (g_str_equal(request->method, "PUT")) {
        curl.set(handle, CURLOPT_UPLOAD, 1L);
        curl.set(handle, CURLOPT_INFILESIZE_LARGE, (curl_off_t)request->size);
        curl.set(handle, CURLOPT_UPLOAD_BUFFERSIZE, (long)UPLOAD_BUFFER);
        curl.set(handle, CURLOPT_READFUNCTION, give_body);
        curl.set(handle, CURLOPT_READDATA, transfer);
        curl.set(handle, CURLOPT_SEEKFUNCTION, rewind_body);
        curl.set(handle, CURLOPT_SEEKDATA, transfer);
    }
}

HttpReply http_send(Http *http, const HttpRequest *request)
{
    HttpReply reply = {.text = g_string_new(NULL)};
    Transfer transfer = {request, &reply, hasher_new(), 0, 0};
    CURL *handle = g_async_queue_try_pop(http->idle);
    handle = handle ? handle : curl.init();
    char cause[CURL_ERROR_SIZE] = "";
    curl.set(handle, CURLOPT_ERRORBUFFER, cause);
    prepare(http, handle, &transfer);

    CURLcode code = curl.perform(handle);
    reply.digest = hasher_finish(transfer.hasher);
    if (code == CURLE_OK) {
        const char *location = NULL;
        curl.get(handle, CURLINFO_RESPONSE_CODE, &reply.status);
        curl.get(handle, CURLINFO_REDIRECT_URL, &location);
        reply.location = g_strdup(location);
    } else {
        reply.is_untrusted =
            code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
        g_string_assign(reply.text, *cause ? cause : curl.explain(code));
    }
    curl.reset(handle);
    g_async_queue_push(http->idle, handle);
    return reply;
}
