import { toast } from '@/components/ui/toast';
import { openWorkspace } from '@/lib/client/current-workspace';
import { useApiMutation } from '@/lib/client/hooks';
import { demoEndpoints } from '@/lib/contracts/demo';

export function useLoadDemo(): { busy: boolean; load: () => void } {
  const demo = useApiMutation(demoEndpoints.load, { readOnly: true, onSuccess: ({ id }) => openWorkspace(id) });
  return {
    busy: demo.isPending || demo.isSuccess,
    load() {
      const notice = toast('Simulated agents are working through a day…', { id: 'demo', duration: Infinity });
      demo.mutate({}, { onError: () => toast.dismiss(notice) });
    },
  };
}
