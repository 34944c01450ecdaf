/* Single calls to WebHDFS or HttpFS, with authentication and failover. Any thread may call. No
 * error holds a token. */
#pragma once

#include "config/settings.h"
#include "deploy/http.h"

#include <jansson.h>

typedef struct WebHdfs WebHdfs;

WebHdfs *webhdfs_new(const Settings *settings, GError **error);
void webhdfs_free(WebHdfs *hdfs);

/* `attempt` sets *may_retry if its failure could pass, and then runs again, a bounded number of
 * times. Between its runs, other NameNodes get their turn. */
typedef bool (*WebHdfsAttempt)(void *item, void *context, bool *may_retry, GError **error);
bool webhdfs_retry(const WebHdfs *hdfs, WebHdfsAttempt attempt, void *item, void *context,
                   GError **error);

/* The answer to `query`, such as "op=MKDIRS&permission=755"; JSON's null for a missing file. */
json_t *webhdfs_call(WebHdfs *hdfs, const char *method, const char *path, const char *query,
                     bool *may_retry, GError **error);
/* Creates a file from `size` bytes of fd. */
bool webhdfs_create(WebHdfs *hdfs, const char *path, int mode, int fd, guint64 size,
                    bool *may_retry, GError **error);
/* A GET that a DataNode answers, with up to `size` bytes of a file. Fills *reply, failing or not.
 */
bool webhdfs_fetch(WebHdfs *hdfs, const char *path, const char *query, guint64 size,
                   HttpReply *reply, bool *may_retry, GError **error);
