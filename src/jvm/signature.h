/* A jar's signature block: META-INF/X.RSA, X.DSA or X.EC, in PKCS #7. */
#pragma once

#include "base/digest.h"

/* The digest of the certificate that signed. False if it is no such block, or if it rests on MD5 or
 * SHA-1, which make a current Java treat the jar as unsigned. The signature is not verified. */
bool signature_signer(GBytes *block, Digest *signer);
