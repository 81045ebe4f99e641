// Groups of cores.
#pragma once

#include "acl/rt/types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tagRtGroupInfo aclrtGroupInfo;

typedef enum aclrtGroupAttr {
    ACL_GROUP_AICORE_INT = 0,
    ACL_GROUP_AIV_INT = 1,
    ACL_GROUP_AIC_INT = 2,
    ACL_GROUP_SDMANUM_INT = 3,
    ACL_GROUP_ASQNUM_INT = 4,
    ACL_GROUP_GROUPID_INT = 5,
} aclrtGroupAttr;

#pragma GCC visibility push(default)

aclError aclrtSetGroup(int32_t groupId);

aclError aclrtGetGroupCount(uint32_t *count);

aclrtGroupInfo *aclrtCreateGroupInfo(void);

aclError aclrtDestroyGroupInfo(aclrtGroupInfo *groupInfo);

aclError aclrtGetAllGroupInfo(aclrtGroupInfo *groupInfo);

aclError aclrtGetGroupInfoDetail(const aclrtGroupInfo *groupInfo, int32_t groupIndex, aclrtGroupAttr attr,
                                 void *attrValue, size_t valueLen, size_t *paramRetSize);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
