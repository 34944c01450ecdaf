#include "base/environment.h"

int main(void)
{
    environment_prepare();
    return 0;
}
