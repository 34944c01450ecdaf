#include "deploy/webhdfs.h"

#include "base/text.h"
#include "config/store_url.h"

#include <stdatomic.h>
#include <string.h>

#define TOKEN_PARAMETER "delegation="

enum {
    ROUNDS = 5,
    FIRST_PAUSE = G_USEC_PER_SEC / 5,
    LONGEST_QUOTE = 300,
};

struct WebHdfs {
    Http *http;
    GPtrArray *addresses;
    atomic_uint active; /* counts up; the address to try is this modulo their number */
    char *token;
    char *identity;     /* the query parameter that says who calls, unless SPNEGO does */
    bool may_negotiate; /* no method is set, so a challenge decides */
    atomic_bool negotiates;
};

void webhdfs_free(WebHdfs *hdfs)
{
    if (!hdfs)
        return;
    http_free(hdfs->http);
    g_ptr_array_unref(hdfs->addresses);
    g_free(hdfs->token);
    g_free(hdfs->identity);
    g_free(hdfs);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WebHdfs, webhdfs_free)

static bool read_token(WebHdfs *hdfs, const char *path, GError **error)
{
    if (!path)
        return fail(error, ERROR_INPUT,
                    "auth = token needs [publish] token-file, which the record does not keep; add "
                    "--set publish.token-file=FILE");
    hdfs->token = text_read(path, error);
    if (!hdfs->token)
        return false;
    const char *token = text_unquote(g_strstrip(hdfs->token));
    return (*token && !token[strspn(token, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_=+/")]) ||
           fail(error, ERROR_INPUT,
                "%s: not a token; it must hold only the urlString that GETDELEGATIONTOKEN gives",
                path);
}

static bool choose_identity(WebHdfs *hdfs, const Settings *settings, GError **error)
{
    const char *auth = settings->publish_auth;
    bool uses_token = auth ? g_str_equal(auth, "token") : settings->token_file != NULL;
    if (uses_token && !read_token(hdfs, settings->token_file, error))
        return false;
    const char *user = settings->publish_user;
    user = user ? user : g_getenv("HADOOP_USER_NAME");
    user = user && *user ? user : g_get_user_name();
    g_autofree char *value = g_uri_escape_string(uses_token ? hdfs->token : user, NULL, FALSE);
    hdfs->identity = g_strconcat(uses_token ? TOKEN_PARAMETER : "user.name=", value, NULL);
    hdfs->may_negotiate = !auth && !uses_token;
    hdfs->negotiates = g_strcmp0(auth, "spnego") == 0;
    return true;
}

WebHdfs *webhdfs_new(const Settings *settings, GError **error)
{
    g_autoptr(WebHdfs) hdfs = g_new0(WebHdfs, 1);
    hdfs->addresses = texts_new();
    for (guint i = 0; i < settings->webhdfs->len; i++) {
        char *address = store_url_of_webhdfs(settings->webhdfs->pdata[i], error);
        if (!address)
            return NULL;
        g_ptr_array_add(hdfs->addresses, address);
    }
    if (choose_identity(hdfs, settings, error))
        hdfs->http = http_new(settings->ca_file, error);
    return hdfs->http ? g_steal_pointer(&hdfs) : NULL;
}

bool webhdfs_retry(const WebHdfs *hdfs, WebHdfsAttempt attempt, void *item, void *context,
                   GError **error)
{
    guint count = hdfs->addresses->len;
    g_autoptr(GPtrArray) causes = texts_new();
    for (guint tries = 1;; tries++) {
        bool may_retry = false;
        g_autoptr(GError) cause = NULL;
        if (attempt(item, context, &may_retry, &cause))
            return true;
        if (!may_retry) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        if (tries > (ROUNDS - 1) * count && !texts_contain(causes, cause->message))
            g_ptr_array_add(causes, g_strdup(cause->message));
        if (tries == ROUNDS * count)
            break;
        if (tries % count == 0)
            g_usleep((gulong)FIRST_PAUSE << (tries / count - 1));
    }
    g_autofree char *all = texts_join(causes, "; ");
    return fail(error, ERROR_SYSTEM, "gave up after %u attempts: %s", ROUNDS * count, all);
}

/* A server may quote the request, and on a secure cluster a redirect holds a token of its own. */
static char *quote(const WebHdfs *hdfs, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)strcspn(text, "\r\n"));
    g_autoptr(GRegex) parameter = g_regex_new(TOKEN_PARAMETER "[^&\\s]*", 0, 0, NULL);
    g_autofree char *cleaned = g_regex_replace_literal(parameter, valid, -1, 0, "(token)", 0, NULL);
    GString *shown = g_string_new(cleaned);
    if (hdfs->token)
        g_string_replace(shown, hdfs->token, "(token)", 0);
    return g_string_free(g_string_truncate(shown, MIN(shown->len, LONGEST_QUOTE)), FALSE);
}

static const char *advice(const WebHdfs *hdfs, const HttpReply *reply, const char *exception)
{
    if (reply->is_untrusted)
        return "; name the authority's certificate in [publish] ca-file";
    if (reply->status == 401 || g_str_equal(exception, "InvalidToken"))
        return hdfs->token        ? "; fetch a new token"
               : hdfs->negotiates ? "; run kinit, or set [publish] token-file"
                                  : "; set [publish] auth to spnego or token";
    if (g_str_equal(exception, "AccessControlException"))
        return "; choose a [publish] url that this user may write to";
    return reply->status && reply->status < 500 && !*exception
               ? "; check that [publish] webhdfs is the NameNode's or HttpFS's HTTP address"
               : "";
}

/* Most exceptions come as 403, so their names decide. */
static bool explain(const WebHdfs *hdfs, const char *url, const HttpReply *reply, bool *may_retry,
                    GError **error)
{
    json_auto_t *json = reply->status ? json_loads(reply->text->str, 0, NULL) : NULL;
    const char *exception = "";
    const char *message = reply->status ? "" : reply->text->str;
    json_unpack(json, "{s{ss s?s}}", "RemoteException", "exception", &exception, "message",
                &message);
    const char *const passing[] = {"StandbyException", "ObserverRetryOnActiveException",
                                   "RetriableException", "SafeModeException", NULL};
    *may_retry = (!reply->status && !reply->is_untrusted) || reply->status >= 500 ||
                 reply->status == 429 || g_strv_contains(passing, exception) ||
                 strstr(message, "StandbyException");

    g_autoptr(StoreUrl) server = store_url_split(url);
    g_autofree char *status = g_strdup_printf("HTTP %ld", reply->status);
    g_autofree char *cause = g_strconcat(*exception      ? exception
                                         : reply->status ? status
                                                         : "no answer",
                                         *message ? ": " : "", message, NULL);
    g_autofree char *host = quote(hdfs, server ? server->authority : "WebHDFS");
    g_autofree char *shown = quote(hdfs, cause);
    return fail(error, ERROR_SYSTEM, "%s: %s%s", host, shown, advice(hdfs, reply, exception));
}

static HttpReply ask(WebHdfs *hdfs, const char *address, const char *method, const char *path,
                     const char *query, guint64 size)
{
    bool negotiates = hdfs->negotiates;
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    g_autofree char *url = g_strconcat(address, *path ? escaped : "/", "?", query,
                                       negotiates ? NULL : "&", hdfs->identity, NULL);
    HttpReply reply = http_send(hdfs->http, &(HttpRequest){method, url, negotiates, -1, size});
    if (reply.status != 401 || negotiates || !hdfs->may_negotiate)
        return reply;
    http_reply_clear(&reply);
    hdfs->negotiates = true;
    return ask(hdfs, address, method, path, query, size);
}

static const char *address_at(const WebHdfs *hdfs, guint turn)
{
    return hdfs->addresses->pdata[turn % hdfs->addresses->len];
}

/* Of several threads that meet the same standby, only the first moves on. */
static bool fail_over(WebHdfs *hdfs, guint turn, const HttpReply *reply, bool *may_retry,
                      GError **error)
{
    explain(hdfs, address_at(hdfs, turn), reply, may_retry, error);
    if (*may_retry)
        atomic_compare_exchange_strong(&hdfs->active, &turn, turn + 1);
    return false;
}

json_t *webhdfs_call(WebHdfs *hdfs, const char *method, const char *path, const char *query,
                     bool *may_retry, GError **error)
{
    guint turn = hdfs->active;
    g_auto(HttpReply) reply = ask(hdfs, address_at(hdfs, turn), method, path, query, 0);
    if (reply.status == 404 && strstr(reply.text->str, "FileNotFoundException"))
        return json_null();
    json_t *answer = reply.status == 200 ? json_loads(reply.text->str, 0, NULL) : NULL;
    if (!answer)
        fail_over(hdfs, turn, &reply, may_retry, error);
    return answer;
}

static bool may_follow(const char *address, const char *location, GError **error)
{
    return g_str_has_prefix(location, "https://") ||
           (g_str_has_prefix(location, "http://") && g_str_has_prefix(address, "http://")) ||
           fail(error, ERROR_SYSTEM, "%s: it redirects to an address without TLS", address);
}

/* A DataNode takes the token in the URL, while HttpFS redirects to itself and asks again. */
static HttpReply follow(WebHdfs *hdfs, const char *method, const char *location, int body,
                        guint64 size)
{
    bool negotiates = hdfs->negotiates && !strstr(location, TOKEN_PARAMETER);
    return http_send(hdfs->http, &(HttpRequest){method, location, negotiates, body, size});
}

bool webhdfs_create(WebHdfs *hdfs, const char *path, int mode, int fd, guint64 size,
                    bool *may_retry, GError **error)
{
    guint turn = hdfs->active;
    g_autofree char *query = g_strdup_printf("op=CREATE&overwrite=false&permission=%o", mode);
    g_auto(HttpReply) redirect = ask(hdfs, address_at(hdfs, turn), "PUT", path, query, 0);
    if (!redirect.location)
        return fail_over(hdfs, turn, &redirect, may_retry, error);
    if (!may_follow(address_at(hdfs, turn), redirect.location, error))
        return false;
    g_auto(HttpReply) reply = follow(hdfs, "PUT", redirect.location, fd, size);
    return reply.status == 201 || explain(hdfs, redirect.location, &reply, may_retry, error);
}

bool webhdfs_fetch(WebHdfs *hdfs, const char *path, const char *query, guint64 size,
                   HttpReply *reply, bool *may_retry, GError **error)
{
    guint turn = hdfs->active;
    *reply = ask(hdfs, address_at(hdfs, turn), "GET", path, query, size);
    if (!reply->location) /* HttpFS answers itself */
        return reply->status == 200 || fail_over(hdfs, turn, reply, may_retry, error);
    if (!may_follow(address_at(hdfs, turn), reply->location, error))
        return false;
    g_auto(HttpReply) redirect = *reply;
    *reply = follow(hdfs, "GET", redirect.location, -1, size);
    return reply->status == 200 || explain(hdfs, redirect.location, reply, may_retry, error);
}
