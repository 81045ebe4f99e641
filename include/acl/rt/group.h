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

/** Chooses the group of cores that the context uses.
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtSetGroup(int32_t groupId);

/** Gives the number of groups of cores.
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtGetGroupCount(uint32_t *count);

/** Makes room for the description of all groups.
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclrtGroupInfo *aclrtCreateGroupInfo(void);

/** Destroys the description of the groups.
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtDestroyGroupInfo(aclrtGroupInfo *groupInfo);

/** Describes all groups of cores.
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtGetAllGroupInfo(aclrtGroupInfo *groupInfo);

/** Gives one attribute of one group.
 * @out attrValue[valueLen]
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtGetGroupInfoDetail(const aclrtGroupInfo *groupInfo, int32_t groupIndex, aclrtGroupAttr attr,
                                 void *attrValue, size_t valueLen, size_t *paramRetSize);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
