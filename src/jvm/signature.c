#include "jvm/signature.h"

#include <openssl/err.h>
#include <openssl/pkcs7.h>
#include <openssl/x509.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PKCS7, PKCS7_free)

bool signature_signer(GBytes *block, Digest *signer)
{
    const unsigned char *data = g_bytes_get_data(block, NULL);
    g_autoptr(PKCS7) message = data ? d2i_PKCS7(NULL, &data, (long)g_bytes_get_size(block)) : NULL;
    ERR_clear_error();
    if (!message || !PKCS7_type_is_signed(message) || !message->d.sign)
        return false;
    PKCS7_SIGNER_INFO *info = sk_PKCS7_SIGNER_INFO_value(PKCS7_get_signer_info(message), 0);
    X509 *certificate = info ? PKCS7_cert_from_signer_info(message, info) : NULL;
    int algorithm = info ? OBJ_obj2nid(info->digest_alg->algorithm) : NID_undef;
    unsigned char *encoded = NULL;
    int size = certificate ? i2d_X509(certificate, &encoded) : 0;
    if (size > 0)
        *signer = digest_of_bytes(encoded, (size_t)size);
    OPENSSL_free(encoded);
    return size > 0 && algorithm != NID_sha1 && algorithm != NID_md5;
}
